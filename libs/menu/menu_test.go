package menu_test

import (
	"slices"
	"testing"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/guard"
	"github.com/skillwright/skillwright/libs/menu"
)

const (
	rack = `{"rack_id":"r1","site":{"city":"Oslo"},"state":"live","disks":[
		{"name":"Scratch","model_id":"m1","disk_id":"dk1","spec":{"size":"1 TB","bus":"SATA"}},
		{"name":"Archive","model_id":"m2","disk_id":"dk2","spec":{"size":"8 TB","bus":"SAS"}},
		{"name":"Archive","model_id":"m2","disk_id":"dk3","spec":{"size":"9 TB","bus":"SAS"}}]}`
	stock = `{"model_id":"m1","parts":{
		"x":{"disk_id":null,"spare":true},
		"dk1":{"disk_id":"dk1","spec":{"size":"1 TB","bus":"SATA"},"spare":true,"watts":4},
		"dk4":{"disk_id":"dk4","spec":{"size":"2 TB","bus":"NVMe"},"spare":true,"watts":6},
		"dk5":{"disk_id":"dk5","spec":{"size":"2 TB","bus":"SATA"},"spare":true,"watts":5},
		"dk6":{"disk_id":"dk6","spec":{"size":"4 TB","bus":"SATA"},"spare":false,"watts":7}}}`
)

var (
	disks  = contracts.Menu{Operation: "get_rack", Path: "disks.*.disk_id", Key: "rack_id", Var: "rack"}
	spares = contracts.Menu{Operation: "get_model", Path: "parts.*.disk_id", Key: "model_id", Var: "old", Via: "model_id", Flag: "spare"}
)

func scene(old ...guard.Value) menu.Scene {
	return menu.Scene{
		Variable: func(name string) (*contracts.Menu, guard.Value) {
			if name == "old" {
				return &disks, old
			}
			return nil, "r1"
		},
		Result: func(op, arg, value string) string {
			return map[string]string{"get_rack rack_id r1": rack, "get_model model_id m1": stock}[op+" "+arg+" "+value]
		},
	}
}

func ids(options []menu.Option) (all []string) {
	for _, o := range options {
		all = append(all, guard.Text(o.Value))
	}
	return all
}

func TestAReplacementIsAnotherRecordThatHasTheFlag(t *testing.T) {
	slots := scene("dk1").Slots(&spares)
	if len(slots) != 1 || slots[0].Replaces.Value != "dk1" || !slices.Equal(ids(slots[0].Options), []string{"dk4", "dk5"}) {
		t.Fatalf("the slots are %+v", slots)
	}
	for _, old := range []string{"dk2", "dk9"} {
		if slots := scene("dk1", old).Slots(&spares); slots != nil {
			t.Errorf("no result shows what can replace %s, but the slots are %+v", old, slots)
		}
	}
}

func TestAnOptionIsFavouredOnlyIfTheUserHasSaidAllThatChanges(t *testing.T) {
	slot := scene("dk1").Slots(&spares)[0]
	for said, want := range map[string]string{
		"Make it 2 TB.":          "dk5",
		"2 tb, and on NVMe":      "dk4",
		"Take dk4.":              "dk4",
		"换成dk4吧":                 "dk4",
		"Make it NVMe.":          "",
		"Make it 12 TB.":         "",
		"Something bigger, then": "",
	} {
		got := ""
		if ranked, favoured := slot.Rank(menu.Heard(said)); favoured {
			got = ids(ranked)[0]
		}
		if got != want {
			t.Errorf("%q favours %q, want %q", said, got, want)
		}
	}
}

func TestLabelsAreTheShortestThatDiffer(t *testing.T) {
	options := scene().Slots(&disks)[0].Options
	for said, want := range map[string][]string{
		"Swap one.": {"Scratch", "Archive (size: 8 TB, bus: SAS)", "Archive (size: 9 TB, bus: SAS)"},
		"Swap dk3.": {"Scratch", "Archive", "dk3"},
	} {
		if got := menu.Labels(options, menu.Heard(said)); !slices.Equal(got, want) {
			t.Errorf("after %q the labels are %q", said, got)
		}
	}
	if twins := menu.Labels([]menu.Option{options[0], options[0]}, ""); twins[0] == twins[1] {
		t.Errorf("two copies are both %q", twins[0])
	}
}

func TestOutline(t *testing.T) {
	for result, want := range map[string]string{
		rack:                          "rack_id: r1; state: live; disks: Scratch (model_id: m1), Archive (model_id: m2), Archive (model_id: m2)",
		`{"id":"a","site":{"x":"y"}}`: "",
		`[{"name":"a"}]`:              "",
		"Plain: text":                 "",
	} {
		if got := menu.Outline(result); got != want {
			t.Errorf("the outline of %s is %q", result, got)
		}
	}
}
