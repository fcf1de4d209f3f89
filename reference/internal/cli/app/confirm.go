package app

import (
	"bufio"
	"fmt"
	"os"
	"strings"
)

// Confirm asks a question whose default is no. answered is false if the input has ended without a word.
func Confirm(question string) (agreed, answered bool) {
	fmt.Fprint(Stdout, question, " [y/N] ")
	line, _ := bufio.NewReader(os.Stdin).ReadString('\n')
	answer := strings.ToLower(strings.TrimSpace(line))
	return answer == "y" || answer == "yes", line != ""
}
