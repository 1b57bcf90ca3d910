package skill

import "github.com/skillwright/skillwright/contracts"

// A check is one kind of finding. Scripts depend on the codes, which docs/skills.md lists.
type check struct {
	code     string
	severity contracts.Severity
	fix      string
}

func (c check) finding(file string, line int, message string) contracts.Finding {
	return contracts.Finding{Severity: c.severity, Code: c.code, File: file, Line: line, Message: message, Fix: c.fix}
}

func (c check) as(severity contracts.Severity) check {
	c.severity = severity
	return c
}

func (c check) fixedBy(fix string) check {
	c.fix = fix
	return c
}

const (
	broken     = contracts.SeverityError
	unportable = contracts.SeverityWarning
	advice     = contracts.SeverityNote
)

// Checks of files.
var (
	noSkill    = check{"no-skill", broken, "name a folder that holds a SKILL.md, or a Markdown file"}
	unreadable = check{"unreadable", broken, "make the file readable"}
	notText    = check{"not-text", broken, "save the file as UTF-8"}
	overLimit  = check{"over-limit", broken, "split or simplify the file, or move out what the skill does not need"}
	encoding   = check{"encoding", unportable, "save the file as UTF-8 without a byte-order mark"}
	entryCase  = check{"entry-case", unportable, "rename the file to SKILL.md"}
)

// Checks of the front matter.
var (
	frontMatterMissing   = check{"front-matter-missing", broken, "start the file with `name:` and `description:` between two `---` lines"}
	frontMatterUnclosed  = check{"front-matter-unclosed", broken, "add a `---` line after the last field"}
	frontMatterLate      = check{"front-matter-late", unportable, "remove the white space before the first `---`"}
	yamlInvalid          = check{"yaml-invalid", unportable, "put the value in quotes, or indent it under `>-`"}
	fieldDuplicate       = check{"field-duplicate", unportable, "keep only one of them"}
	fieldType            = check{"field-type", unportable, "put the value in quotes"}
	fieldUnknown         = check{"field-unknown", advice, "to upload the skill, remove them or move them under `metadata`"}
	nameMissing          = check{"name-missing", broken, "add `name:` with the name of the folder"}
	nameInvalid          = check{"name-invalid", broken, "use at most 64 lower-case letters and digits, with single hyphens between words"}
	nameMismatch         = check{"name-mismatch", unportable, "rename the skill or its folder"}
	descriptionMissing   = check{"description-missing", broken, "add `description:` saying what the skill does and when to use it"}
	descriptionTooLong   = check{"description-too-long", broken, "keep what the skill does and when to use it, and move the rest to the body"}
	descriptionCut       = check{"description-cut", unportable, "put the description in quotes"}
	descriptionBrackets  = check{"description-brackets", advice, "reword it without < and >"}
	compatibilityTooLong = check{"compatibility-too-long", unportable, "move the details to the body"}
)

// Checks of the entry's body.
var (
	bodyEmpty     = check{"body-empty", unportable, "write the instructions after the front matter"}
	bodyLong      = check{"body-long", advice, "move what only some tasks need into files that the body links to"}
	fenceUnclosed = check{"fence-unclosed", unportable, "close it; a fence that holds another needs more backticks than that one"}
	dollarDigit   = check{"dollar-digit", unportable, "write `\\$` for a literal dollar, or move the code into a script"}
	loadCommand   = check{"load-command", advice, "if it is not meant to run, put a space after the `!`"}
)

// Checks of references.
var (
	linkMissing      = check{"link-missing", broken, "add the file, or correct the link"}
	linkOutside      = check{"link-outside", unportable, "copy it into the skill, or say under `compatibility` what must be installed beside it"}
	pathMissing      = check{"path-missing", unportable, "add the file, or correct the path"}
	referenceDeep    = check{"reference-deep", advice, "link to them from here, or merge them into the files that do"}
	fileUnreferenced = check{"file-unreferenced", advice, "say here when to read them, or remove them"}
)
