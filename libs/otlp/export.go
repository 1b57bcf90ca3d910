// Package otlp turns what OpenTelemetry's exporters send into traces.
//
// An exporter sends the spans that have ended every few seconds, so one run comes in many
// exports, perhaps to several gateways, and its root span comes last. A part of a run
// must not be learned from as if it were the whole. So an export is split by trace, the
// pieces are stored, and a [Gatherer] puts a trace together once its root has come and no more does.
// It keeps the spans for a while after that, so that one which is late joins them and makes no run of its own.
package otlp

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
	tracepb "go.opentelemetry.io/proto/slim/otlp/trace/v1"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/redact"
	"github.com/skillwright/skillwright/libs/trace"
)

const (
	// pieceBytes is the size past which a piece takes no more spans, so that it fits a message.
	pieceBytes = 512 << 10
	// maxTraceBytes limits the spans of one trace, below the trace reader's limit on a record.
	maxTraceBytes = 100 << 20
	// maxNesting limits the levels of a protobuf message, below the trace reader's limit on their JSON.
	maxNesting = 400
)

var errTraceSize = fmt.Errorf("the spans of a trace are over the limit of %d MiB", maxTraceBytes>>20)

// A Piece is some spans of one trace.
type Piece struct {
	// Trace is the trace's id, in hexadecimal.
	Trace string
	// Root says that one of the spans has no parent.
	Root bool
	// Spans holds OTLP's JSON of each, redacted, on a line.
	Spans []byte
}

// SplitProtobuf is SplitJSON for OTLP's binary encoding.
func SplitProtobuf(export []byte) ([]*Piece, error) {
	// TracesData has the wire format of an ExportTraceServiceRequest.
	var data tracepb.TracesData
	if err := (proto.UnmarshalOptions{RecursionLimit: maxNesting}).Unmarshal(export, &data); err != nil {
		return nil, err
	}
	text, err := protojson.Marshal(&data)
	if err != nil {
		return nil, err
	}
	return SplitJSON(text)
}

// SplitJSON sorts the spans of an export into pieces.
func SplitJSON(export []byte) ([]*Piece, error) {
	var request struct {
		ResourceSpans []struct {
			ScopeSpans []struct {
				Spans []jsontext.Value `json:"spans"`
			} `json:"scopeSpans"`
		} `json:"resourceSpans"`
	}
	if err := json.Unmarshal(export, &request, jsontext.AllowInvalidUTF8(true)); err != nil {
		return nil, err
	}
	var ids []string
	traces := make(map[string][]jsontext.Value)
	for _, resource := range request.ResourceSpans {
		for _, scope := range resource.ScopeSpans {
			for _, span := range scope.Spans {
				id := idOf(span, "traceId")
				if id == "" || idOf(span, "spanId") == "" {
					return nil, errors.New("a span has no traceId or no spanId")
				}
				if traces[id] == nil {
					ids = append(ids, id)
				}
				traces[id] = append(traces[id], span)
			}
		}
	}
	var pieces []*Piece
	for _, id := range ids {
		var p *Piece
		for _, span := range trace.PareSpans(traces[id]) {
			if p == nil || len(p.Spans)+len(span) > pieceBytes {
				p = &Piece{Trace: id}
				pieces = append(pieces, p)
			}
			p.Root = p.Root || idOf(span, "parentSpanId") == ""
			p.Spans = append(append(p.Spans, span...), '\n')
		}
	}
	return pieces, nil
}

func idOf(span []byte, member string) string {
	return strings.ToLower(trace.HexID(gjson.GetBytes(span, member).Str))
}

// join returns the spans of some pieces, each once and on a line. A secret that one export named may lie bare in another, and is concealed.
func join(pieces iter.Seq2[[]byte, error]) ([]byte, error) {
	var spans strings.Builder
	seen := make(map[contracts.Digest]bool)
	for piece, err := range pieces {
		if err != nil {
			return nil, err
		}
		for span := range bytes.Lines(piece) {
			if digest := contracts.DigestOf(span); !seen[digest] {
				seen[digest] = true
				spans.Write(span)
			}
		}
		if spans.Len() > maxTraceBytes {
			return nil, errTraceSize
		}
	}
	return []byte(new(redact.Memory).Apply(spans.String())), nil
}

// cut undoes join.
func cut(spans []byte) (pieces [][]byte) {
	size := 0
	for span := range bytes.Lines(spans) {
		if size > 0 && size+len(span) > pieceBytes {
			pieces, spans, size = append(pieces, spans[:size]), spans[size:], 0
		}
		size += len(span)
	}
	return append(pieces, spans)
}

// exportOf returns one export that has some joined spans.
func exportOf(spans []byte) []byte {
	list := bytes.ReplaceAll(bytes.TrimSpace(spans), []byte("\n"), []byte(","))
	return slices.Concat([]byte(`{"resourceSpans":[{"scopeSpans":[{"spans":[`), list, []byte("]}]}]}"))
}
