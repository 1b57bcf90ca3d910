package api

import (
	"bytes"
	"errors"
	"io"
	"mime"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/klauspost/compress/gzip"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/jsonfile"
)

// The media types of bodies.
const (
	mediaJSON     = "application/json"
	mediaHTML     = "text/html"
	mediaEvents   = "text/event-stream"
	mediaProtobuf = "application/x-protobuf"
	mediaDiff     = "text/x-diff"
)

type request struct {
	*http.Request
	w http.ResponseWriter
}

// checkQuery refuses a parameter that the route does not have, and a value that the parameter cannot.
func (r *request) checkQuery(params []param) error {
	for name, values := range r.URL.Query() {
		i := slices.IndexFunc(params, func(p param) bool { return p.name == name && !p.header })
		if i < 0 {
			return refusal(http.StatusBadRequest, "this route has no parameter %q", name)
		}
		n, err := strconv.Atoi(values[0])
		switch p := params[i]; {
		case p.most > 0 && (err != nil || n < 0 || n > p.most):
			return refusal(http.StatusBadRequest, "%s must be a number from 0 to %d", name, p.most)
		case p.choices != nil && !slices.Contains(p.choices, values[0]):
			return refusal(http.StatusBadRequest, "%s must be one of %s", name, strings.Join(p.choices, ", "))
		}
	}
	return nil
}

// number returns a parameter that checkQuery has passed.
func (r *request) number(name string, otherwise int) int {
	if n, err := strconv.Atoi(r.URL.Query().Get(name)); err == nil {
		return n
	}
	return otherwise
}

// media returns the type of the body, or "" if it is not given well.
func (r *request) media() string {
	media, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	return media
}

// body reads the whole body, and decompresses it if it is gzip, with or without the header that says so.
func (r *request) body(limit int64) ([]byte, error) {
	if encoding := strings.ToLower(r.Header.Get("Content-Encoding")); !slices.Contains([]string{"", "identity", "gzip"}, encoding) {
		return nil, refusal(http.StatusUnsupportedMediaType, "a body may be compressed with gzip, but not with %q", encoding)
	}
	tooLarge := refusal(http.StatusRequestEntityTooLarge, "the body is over the limit of %d MiB", limit>>20)
	if r.ContentLength > limit {
		return nil, tooLarge
	}
	_ = http.NewResponseController(r.w).SetReadDeadline(time.Now().Add(patience)) // Only a test's recorder has none.
	data, err := io.ReadAll(http.MaxBytesReader(r.w, r.Body, limit))
	if err == nil && isGzip(data) {
		var z *gzip.Reader
		if z, err = gzip.NewReader(bytes.NewReader(data)); err == nil {
			data, err = io.ReadAll(http.MaxBytesReader(r.w, z, limit))
		}
	}
	switch _, over := errors.AsType[*http.MaxBytesError](err); {
	case over:
		return nil, tooLarge
	case err != nil:
		return nil, refusal(http.StatusBadRequest, "reading the body: %v", err)
	case isGzip(data):
		// The trace reader would decompress it again, past the limit.
		return nil, refusal(http.StatusUnsupportedMediaType, "the body is compressed twice")
	}
	return data, nil
}

func isGzip(data []byte) bool { return bytes.HasPrefix(data, []byte("\x1f\x8b")) }

// decode reads a body of JSON into v.
func (r *request) decode(v any) error {
	data, err := r.body(maxBody)
	if err != nil {
		return err
	}
	return decodeJSON(data, v)
}

// decodeJSON refuses members that v lacks, so that nobody believes to have set what cannot be.
func decodeJSON(data []byte, v any) error {
	data, err := jsonfile.Read(bytes.NewReader(data))
	if err == nil {
		err = jsonfile.Unmarshal(data, v, json.RejectUnknownMembers(true))
	}
	if err != nil {
		return refusal(http.StatusBadRequest, "%v", jsonfile.At("body", err))
	}
	return nil
}

// A document is a reply that is already encoded.
type document struct {
	media string
	data  []byte
}

// reply writes what a route has returned. An error means that nothing has been written.
func (r *request) reply(status int, value any) error {
	_ = http.NewResponseController(r.w).SetWriteDeadline(time.Now().Add(patience)) // As in body.
	switch value := value.(type) {
	case *stream:
		value.writeTo(r.w)
	case document:
		value.writeTo(r.w, status)
	default:
		return writeJSON(r.w, status, value)
	}
	return nil
}

func (d document) writeTo(w http.ResponseWriter, status int) {
	w.Header().Set("Content-Type", d.media)
	w.Header().Set("Content-Length", strconv.Itoa(len(d.data)))
	w.WriteHeader(status)
	_, _ = w.Write(d.data) // The client has gone, and cannot be told.
}

func writeJSON(w http.ResponseWriter, status int, value any) error {
	data, err := contracts.Marshal(value)
	if err == nil {
		document{mediaJSON, append(data, '\n')}.writeTo(w, status)
	}
	return err
}
