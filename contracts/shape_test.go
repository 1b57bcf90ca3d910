package contracts

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func TestTheSchemaAsksOfEventsOnlyWhatThinningKeeps(t *testing.T) {
	schema, err := schemaFiles.ReadFile("schemas/trace-recorded.json")
	if err != nil {
		t.Fatal(err)
	}
	defs := gjson.GetBytes(schema, "$defs")
	for path, want := range map[string]string{"Trace.properties.events.@keys": `["items","type"]`, "Event.@keys": `["properties","type","required"]`} {
		if got := defs.Get(path).Raw; got != want {
			t.Errorf("%s is %s, want %s", path, got, want)
		}
	}
	for name, member := range defs.Get("Event.properties").Map() {
		rule := member.Get("@ugly").Raw
		if name != "kind" && rule != "true" && rule != `{"type":"string"}` && rule != `{"type":"boolean"}` {
			t.Errorf("the schema asks more of an event's %s than its type: %s", name, rule)
		}
	}
}

func TestABadEventIsFoundAmongGoodOnes(t *testing.T) {
	good := strings.Repeat(`{"kind":"user","text":"a"},`, 3)
	for event, valid := range map[string]bool{
		`{"kind":"user","text":"b"}`: true, `{"kind":"robot","text":"a"}`: false, `{"kind":"user","text":1}`: false, `{"kind":"user","text":null}`: false,
		`{"kind":"user","error":"a"}`: false, `{"kind":["user"],"text":"a"}`: false, `{"text":"a"}`: false, `"user"`: false,
	} {
		message := fmt.Appendf(nil, `{"id":"1","trace":{"format":%q,"events":[%s%s]}}`, TraceFormat, good, event)
		if _, err := DecodeMessage(TopicTraceRecorded.Subject("skill"), message); valid != (err == nil) {
			t.Errorf("%s: %v", event, err)
		}
	}
}
