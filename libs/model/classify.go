package model

import (
	"net/http"
	"slices"
	"strings"
	"time"
)

// classify reads a failed response. The words come before the status, because servers answer 429 or 500 to requests
// that can never succeed.
func classify(status int, header http.Header, body string) *Error {
	kind, known := kindInWords(body)
	if !known {
		kind = kindOfStatus(status)
	}
	switch advice := header.Get("X-Should-Retry"); {
	case advice == "false" && kind != Overflow:
		kind = Refused
	case advice == "true" && kind == Refused:
		kind = Outage
	}
	return &Error{Kind: kind, Status: status, RetryAfter: retryAfter(header)}
}

func kindInWords(text string) (kind ErrorKind, known bool) {
	switch {
	case mentions(text, "context_length_exceeded", "exceed_context_size", "context size", "context length",
		"context window", "prompt is too long", "request_too_large", "no user query"):
		return Overflow, true
	case mentions(text, "insufficient_quota", "credit balance", "invalid tool call arguments",
		"failed to parse tool call arguments", "failed to parse messages", "--jinja"):
		return Refused, true
	}
	return "", false
}

func kindOfStatus(status int) ErrorKind {
	switch {
	case status == http.StatusTooManyRequests:
		return RateLimited
	case status == http.StatusRequestEntityTooLarge:
		return Overflow
	case status == http.StatusRequestTimeout, status == http.StatusConflict, status < 300, status >= 500:
		return Outage
	}
	return Refused
}

// retryAfter returns the wait that the most precise of the headers asks for.
func retryAfter(header http.Header) time.Duration {
	if wait, err := time.ParseDuration(header.Get("Retry-After-Ms") + "ms"); err == nil {
		return max(wait, 0)
	}
	if wait, err := time.ParseDuration(header.Get("Retry-After") + "s"); err == nil {
		return max(wait, 0)
	}
	if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return max(time.Until(date), 0)
	}
	var longest time.Duration
	for _, limit := range []string{"Requests", "Tokens"} {
		wait, err := time.ParseDuration(header.Get("X-Ratelimit-Reset-" + limit))
		// Every response says when each limit is full again, whether or not it has run out.
		if left := header.Get("X-Ratelimit-Remaining-" + limit); err == nil && (left == "" || left == "0") {
			longest = max(longest, wait)
		}
	}
	return longest
}

// mentions reports whether text has any of the phrases, which must be in lower case.
func mentions(text string, phrases ...string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}
