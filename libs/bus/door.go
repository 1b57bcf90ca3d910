package bus

import (
	"context"
	"io"
	"net"
	"os"
	"path/filepath"

	"github.com/sourcegraph/conc"
)

// addressFile, in the server's folder, holds the path of the host's socket.
const addressFile = "address"

// A door lets guests in to the embedded server, through a Unix socket in a
// folder that only this user can enter.
type door struct {
	listener net.Listener
	address  string
	// temp is the folder that was made for the socket, if the server's would not do.
	temp    string
	dismiss context.CancelFunc
	relays  conc.WaitGroup
}

// openDoor joins each guest to a connection from dial. The caller holds the lock on dir.
func openDoor(dir string, dial func() (net.Conn, error)) (*door, error) {
	d := &door{address: filepath.Join(dir, addressFile)}
	socket, err := filepath.Abs(filepath.Join(dir, "socket"))
	if err != nil {
		return nil, err
	}
	_ = os.Remove(socket) // A host that was killed leaves it behind.
	if d.listener, err = net.Listen("unix", socket); err != nil {
		// A socket's path is limited to about 100 bytes, and some file systems have no sockets.
		if d.temp, err = os.MkdirTemp("", "skillwright"); err != nil {
			return nil, err
		}
		socket = filepath.Join(d.temp, "socket")
		if d.listener, err = net.Listen("unix", socket); err != nil {
			_ = os.Remove(d.temp)
			return nil, err
		}
	}

	ctx, cancel := context.WithCancel(context.Background())
	d.dismiss = cancel
	d.relays.Go(func() {
		for {
			guest, err := d.listener.Accept()
			if err != nil {
				return
			}
			d.relays.Go(func() { relay(ctx, guest, dial) })
		}
	})
	if err := os.WriteFile(d.address, []byte(socket), 0o600); err != nil {
		d.close()
		return nil, err
	}
	return d, nil
}

// relay copies both ways until either side hangs up or ctx ends.
func relay(ctx context.Context, guest net.Conn, dial func() (net.Conn, error)) {
	server, err := dial()
	if err != nil {
		_ = guest.Close()
		return
	}
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	var copies conc.WaitGroup
	copies.Go(func() { _, _ = io.Copy(server, guest); hangUp() })
	copies.Go(func() { _, _ = io.Copy(guest, server); hangUp() })
	<-ctx.Done()
	_, _ = guest.Close(), server.Close()
	copies.Wait()
}

func (d *door) close() {
	_ = os.Remove(d.address)
	_ = d.listener.Close() // This removes the socket.
	d.dismiss()
	d.relays.Wait()
	if d.temp != "" {
		_ = os.Remove(d.temp)
	}
}

// A visitor is the nats.InProcessConnProvider of a guest.
type visitor struct{ dir string }

func (v visitor) InProcessConn() (net.Conn, error) {
	socket, err := os.ReadFile(filepath.Join(v.dir, addressFile))
	if err != nil {
		return nil, err
	}
	return net.Dial("unix", string(socket))
}
