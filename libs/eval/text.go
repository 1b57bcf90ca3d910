package eval

import (
	"strings"

	"github.com/skillwright/skillwright/libs/excerpt"
	"github.com/skillwright/skillwright/libs/redact"
)

// clip cuts the middle out of a long text. It redacts first, since half a secret would not be recognised.
func clip(text string, room int) string { return excerpt.Ends(redact.Text(text), room) }

// brief makes one short line of a text.
func brief(text string) string { return strings.Join(strings.Fields(clip(text, 400)), " ") }
