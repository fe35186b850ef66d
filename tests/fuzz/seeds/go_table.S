// Go's table for main.main, with main.step inlined into it. A real one has half a megabyte.
// With OLD it has the layout of Go 1.18, and otherwise that of Go 1.20.

  .text
text:
  .fill 64, 1, 0x90

  .section .gopclntab, "aw"
table:
#ifdef OLD
  .long 0xfffffff0
#else
  .long 0xfffffff1
#endif
  .byte 0, 0, 1, 8
  .quad 1, 1, text
  .quad names - table, unit_files - table, file_names - table, values - table, functions - table
names:
  .asciz "main.main"
step:
  .asciz "main.step"
unit_files:
  .long 0
file_names:
  .asciz "/src/main.go"
values:  // Pairs of a change, zigzag-encoded, and a length of code.
  .byte 0
files:
  .byte 2, 64, 0
lines:
  .byte 22, 16, 20, 16, 17, 32, 0
inlined:
  .byte 0, 16, 2, 16, 1, 32, 0
functions:
  .long 0, main - functions, 64
main:
  .long 0, 0, 0, 0, 0, files - values, lines - values, 3, 0
#ifndef OLD
  .long 9
#endif
  .byte 0, 0, 0, 4
  .long 0, 0, inlined - values
  .long -1, -1, -1, 0

  .section .rodata
calls:
#ifdef OLD
  .long 0xffff, 0, 10, step - names, 4
#else
  .long 0, step - names, 4, 19
#endif

  .section .noptrdata, "aw"  // The module.
  .quad table, names
  .fill 18, 8, 0
  .quad text, 0, text
  .fill 15, 8, 0
  .quad calls, 0, calls
