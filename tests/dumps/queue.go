// Three goroutines wait in stand. The main one then prints all stacks, and panics.
package main

import (
	"bytes"
	"os"
	"runtime/pprof"
)

//go:noinline
func stand(line chan int) {
	<-line // The wait.
}

func main() {
	for i := 0; i < 3; i++ {
		go stand(make(chan int))
	}
	var page bytes.Buffer
	for bytes.Count(page.Bytes(), []byte("[chan receive]")) < 3 {
		page.Reset()
		pprof.Lookup("goroutine").WriteTo(&page, 2)
	}
	os.Stdout.Write(page.Bytes())
	panic("closed")
}
