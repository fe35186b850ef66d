"""The completions, in the shells that they are for."""

from tests.support import e2e

BASH = """
source FILE
COMP_WORDS=(profconv TYPED) && COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
_profconv_profconv profconv "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
echo "${COMPREPLY[@]}"
"""
# Types a line into an interactive zsh, presses Tab, and has the shell print what the line became.
ZSH = """
zmodload zsh/zpty && zpty shell zsh -f
zpty -w shell 'fpath+=(FOLDER); autoload compinit; compinit -u -D; profconv() { echo "<$*>" }'
zpty -w shell $'profconv WORDS\\t'
zpty -r shell out '*<-*>' && print -r -- "${out##*<}"
"""


class CompletionTest(e2e.TestCase):
    def test_bash(self):
        script = BASH.replace(
            "FILE", e2e.quote(e2e.data("packaging/bash-completion/completions/profconv"))
        )
        for words, wanted in {
            "--anon": "--anonymize",
            "--to = sp": "speedscope",
            "--from = perf": "perf perf-script",
            "a.da": "",
        }.items():
            self.assertEqual(self.output(script.replace("TYPED", words)).strip(), wanted)

    def test_zsh(self):
        self.require("zsh")
        self.write(
            "script", ZSH.replace("FOLDER", str(e2e.data("packaging/zsh/vendor-completions")))
        )
        for words, wanted in {"--anon": "--anonymize", "--to=sp": "--to=speedscope"}.items():
            self.assertEqual(
                self.output(f"sed s/WORDS/{words}/ script | TERM=dumb zsh -f").strip(), f"{wanted}>"
            )
