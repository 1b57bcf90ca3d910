package contracts

import (
	"fmt"
	"time"
)

// DeadLetterFormat is the value of DeadLetter.Format.
const DeadLetterFormat = "skillwright.dead-letter/1"

// DeadLetterSubject is where dead letters are published.
const DeadLetterSubject = SubjectPrefix + "dead"

// A DeadLetter is a message that was invalid or failed too often, and the reason.
type DeadLetter struct {
	Format string `json:"format"`
	// Correlation is that of the message, if it could be read.
	Correlation string    `json:"correlation,omitzero"`
	Subject     string    `json:"subject"`
	Service     string    `json:"service"`
	Reason      string    `json:"reason"`
	Time        time.Time `json:"time"`
	// Data is the message as it came, up to 512 KiB.
	Data      []byte `json:"data"`
	Truncated bool   `json:"truncated,omitzero"`
}

// A DeadLetterError ends the wait for an answer that will never come.
type DeadLetterError struct{ Letter DeadLetter }

func (e *DeadLetterError) Error() string {
	topic, _ := parseSubject(e.Letter.Subject)
	return fmt.Sprintf("the %s gave up on %s: %s", e.Letter.Service, topic, e.Letter.Reason)
}
