package flow

import (
	"context"
	"reflect"
	"testing"
	"testing/synctest"
	"time"
)

func TestTheStartDelayCountsFromTheFirstTaskOnly(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		const delay = time.Second
		r := newRunner(t.Context(), delay)
		defer r.close()
		time.Sleep(time.Minute) // a long discovery
		for _, want := range []time.Duration{delay, 0} {
			started := time.Now()
			r.start(r.ctx, func(context.Context, func(Msg)) Msg { return nil })
			<-r.ready
			if got := time.Since(started); got != want {
				t.Errorf("a task waited %v, want %v", got, want)
			}
		}
	})
}

func TestACancelledTaskDeliversOnlyWhatItCompleted(t *testing.T) {
	t.Parallel()
	r := newRunner(t.Context(), 0)
	r.start(r.ctx, func(_ context.Context, send func(Msg)) Msg {
		send(completed{text: "Done"})
		return finished{}
	})
	r.close()
	var got []Msg
	r.deliver(func(msg Msg) { got = append(got, msg) })
	if want := []Msg{completed{text: "Done"}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
