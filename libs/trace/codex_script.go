package trace

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// callsInScript returns the calls such as tools.exec_command({cmd: "ls"}) that a JavaScript
// program spells out, in the order of its text. The program is not run, so each counts once
// whatever loop or condition is around it, and only literals and their names are known.
func callsInScript(script string) []call {
	var calls []call
	p := literalParser{rest: script, constants: map[string]jsontext.Value{}}
	for p.skipSpace(); p.rest != ""; p.skipSpace() {
		switch word := p.word(); word {
		case "":
			p.skipToken()
		case "const", "let", "var":
			if name := p.word(); p.accept("=") {
				p.constants[name] = p.whole(",;\n")
			}
		case "tools":
			if !p.accept(".") {
				continue
			}
			if name := p.word(); name != "" && p.accept("(") {
				calls = append(calls, call{name: name, args: scriptArgs(&p)})
			}
		}
	}
	return calls
}

// scriptArgs reads the argument of a call. One that is computed is kept as its first line of source.
func scriptArgs(p *literalParser) jsontext.Value {
	if p.accept(")") {
		return nil
	}
	source, _, _ := strings.Cut(p.rest[:min(len(p.rest), 200)], "\n")
	switch value := p.whole(",)"); value.Kind() {
	case '{':
		return value
	case '"':
		return oneArg(freeText, unquote(value))
	default:
		return oneArg(rawArgs, source)
	}
}
