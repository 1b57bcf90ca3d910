package bus

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/nats-io/nats.go/jetstream"
	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/redact"
)

// maxDeadData keeps a dead letter, in base64, within the payload limit of 1 MiB.
const maxDeadData = 512 << 10

// bury publishes msg as a dead letter. It trusts nothing of the message to be valid or short.
func (b *Bus) bury(ctx context.Context, q Queue, msg jetstream.Msg, reason error) error {
	// An outside agent's message comes unredacted, and a dead letter is kept for long.
	data, cause := []byte(redact.Text(string(msg.Data()))), redact.Text(reason.Error())
	b.log.Warn().Str("subject", msg.Subject()).Str("error", cause).Msg("dead letter")
	letter, err := contracts.Marshal(contracts.DeadLetter{
		Format:      contracts.DeadLetterFormat,
		Correlation: fmt.Sprintf("%.128s", cmp.Or(gjson.GetBytes(data, "correlation").Str, gjson.GetBytes(data, "id").Str)),
		Subject:     msg.Subject(),
		Service:     q.Service,
		Reason:      fmt.Sprintf("%.2000s", cause),
		Time:        time.Now().UTC(),
		Data:        data[:min(len(data), maxDeadData)],
		Truncated:   len(data) > maxDeadData,
	})
	if err != nil {
		return err
	}
	_, err = b.js.Publish(ctx, contracts.DeadLetterSubject, letter)
	return err
}
