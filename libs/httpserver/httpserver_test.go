package httpserver

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"
)

func TestASlotDrainsWhatItHasAndRefusesTheRest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slot := Slot{Empty: http.NotFound}
		status := func() int {
			answer := httptest.NewRecorder()
			slot.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, "/", nil))
			return answer.Code
		}
		for limit, want := range map[time.Duration]time.Duration{time.Hour: time.Minute, time.Second: time.Second} {
			drain := slot.Fill(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { time.Sleep(time.Minute) }))
			slow := make(chan int)
			go func() { slow <- status() }()
			synctest.Wait()
			start := time.Now()
			if drain(limit); time.Since(start) != want {
				t.Errorf("a drain of up to %v took %v, want %v", limit, time.Since(start), want)
			}
			if late, early := status(), <-slow; late != http.StatusNotFound || early != http.StatusOK {
				t.Errorf("a request from before the drain got %d, and one after it %d", early, late)
			}
		}
	})
}
