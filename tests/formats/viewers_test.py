"""What is written for other viewers, opened by those viewers."""

import base64
import http.server
import json
import shutil
import threading
from pathlib import Path

from tests.flame.chromium import Chromium
from tests.support import e2e

ODD = '<b>"say"</b> & größe'
STACKS = f"main;parse;{ODD} 130\nmain;eval;eval 70\n".encode()
OTLP = """
import sys
from google.protobuf import json_format
from opentelemetry.proto.profiles.v1development.profiles_pb2 import ProfilesData
data = ProfilesData.FromString(open("out.otlp", "rb").read())
text = json_format.Parse(open("out.otlp.json").read(), ProfilesData())
text.dictionary.link_table[0].CopyFrom(data.dictionary.link_table[0])  # Hex is not base64.
assert text == data
tables = data.dictionary
def leaf(sample):
    location = tables.location_table[tables.stack_table[sample.stack_index].location_indices[0]]
    functions = [tables.function_table[line.function_index] for line in location.lines]
    return [tables.string_table[function.name_strindex] for function in functions]
samples = data.resource_profiles[0].scope_profiles[0].profiles[0].samples
print(sum(len(sample.timestamps_unix_nano) for sample in samples if leaf(sample) == ["pay"]))
"""


class ViewersTest(e2e.TestCase):
    def beside(self, program):
        """The folder that tools/deps put a viewer in, with its own Node and Python."""
        self.require(program)
        return Path(shutil.which(program, path=self.env["PATH"])).parent

    def record(self):
        """Gives the number of samples in `pay`."""
        self.compile("tests/formats/shop.c", "shop")
        self.perf_record("-g ./shop 200000000")
        return self.output("perf script -G -F ip,sym").split().count("pay")

    def browse(self, url):
        self.require("chromium")
        browser = Chromium()
        self.addCleanup(browser.close)
        browser.load(url, (1200, 600))
        return browser

    def test_firefox_profiler(self):
        wanted = self.record()
        self.check("profconv perf.data -o out.json.gz")
        server = http.server.HTTPServer(("127.0.0.1", 0), http.server.BaseHTTPRequestHandler)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        self.env["PATH"] = f"{self.beside('profiler-cli')}:{self.env['PATH']}"
        self.addCleanup(self.shell, "profiler-cli stop --all")
        # It gives its daemon half a second to start, which a busy machine may not manage.
        load = (
            f"profiler-cli load --symbol-server http://127.0.0.1:{server.server_port} out.json.gz"
        )
        self.check(f"for try in $(seq 60); do {load} && exit; done; exit 1")
        self.check("profiler-cli thread select t-0")
        functions = json.loads(self.output("profiler-cli thread functions --json"))["functions"]
        self.assertEqual([f["selfSamples"] for f in functions if f["name"] == "pay"], [wanted])

    def test_speedscope(self):
        page = (
            self.beside("speedscope").parent / "lib/node_modules/speedscope/dist/release/index.html"
        )
        text = base64.b64encode(self.check("profconv --to=speedscope", STACKS).stdout).decode()
        script = self.write(
            "load.js", f'speedscope.loadFileFromBase64("a.speedscope.json", "{text}")'
        )
        browser = self.browse(f"{page.as_uri()}#localProfilePath={script}&view=sandwich")
        table = browser.evaluate("""new Promise((resolve) => setInterval(() => {
          const text = document.body.innerText;
          if (/eval|wrong/.test(text)) resolve(text);
        }, 50))""")
        self.assertRegex(table, rf"130 \(65%\)\s+130 \(65%\)\s+{ODD}")
        self.assertRegex(table, r"70 \(35%\)\s+70 \(35%\)\s+eval")

    def test_callgrind_annotate(self):
        self.require("callgrind_annotate")
        self.check("profconv -o out.callgrind", STACKS)
        text = self.output("callgrind_annotate --inclusive=yes --auto=no out.callgrind")
        self.assertRegex(text, r"200 .*:main")
        self.assertRegex(text, rf"130 .*:{ODD}")

    def test_opentelemetrys_classes(self):
        wanted = self.record()
        self.check("profconv perf.data -o out.otlp && profconv perf.data -o out.otlp.json")
        python = e2e.quote(self.beside("profiler-cli") / "python")
        self.assertEqual(int(self.output(f"{python} -", OTLP.encode())), wanted)

    def test_a_browser_shows_the_svg(self):
        self.check("profconv -o out.svg", STACKS)
        browser = self.browse((self.dir / "out.svg").as_uri())
        texts = browser.evaluate("[...document.querySelectorAll('text')].map((t) => t.textContent)")
        self.assertIn(ODD, texts)
        self.assertEqual(
            browser.evaluate("document.querySelectorAll('b, script, parsererror').length"), 0
        )
