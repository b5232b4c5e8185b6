// Delivery verifies the controller of a robot, and then drives it through `ken run` against a simulated building.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
)

func main() {
	ken := flag.String("ken", "ken", "the `command` that runs Ken")
	theory := flag.String("theory", "robot.ken", "the robot's `file`")
	flag.Parse()
	if err := verifyAndDrive(*ken, *theory, os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func verifyAndDrive(ken, theory string, out io.Writer) (err error) {
	if verdicts, err := exec.Command(ken, "check", theory, "--timeout", "1m").CombinedOutput(); err != nil {
		return fmt.Errorf("the controller is not verified: %w\n%s", err, verdicts)
	}
	fmt.Fprintln(out, "verified")

	run := exec.Command(ken, "run", theory, "--program", "main", "--json")
	run.Stderr = os.Stderr
	requests, err := run.StdinPipe()
	if err != nil {
		return err
	}
	replies, err := run.StdoutPipe()
	if err != nil {
		return err
	}
	if err := run.Start(); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, requests.Close(), run.Wait()) }()
	return drive(&executive{json.NewEncoder(requests), json.NewDecoder(replies)}, newBuilding(), out)
}

// drive reports what happens and does what the controller wants, until it waits with no parcel to come.
func drive(ken *executive, b *building, out io.Writer) error {
	for {
		if label, ok := b.tick(); ok {
			fmt.Fprintln(out, label, "arrives")
			if _, err := ken.send(request{Do: fmt.Sprintf("arrive(%q)", label)}); err != nil {
				return err
			}
		}
		next, err := ken.send(request{Next: true})
		switch {
		case err != nil:
			return err
		case next.Next == "wait" && len(b.due) == 0:
			return nil
		case next.Next == "wait":
			continue
		case next.Next != "act":
			return fmt.Errorf("the controller is %s", next.Next)
		}
		sensed, err := b.perform(next.Call, out)
		if err != nil {
			return err
		}
		if _, err := ken.send(request{Do: next.Action, Sensed: sensed}); err != nil {
			return err
		}
	}
}

// executive is `ken run --json`: one line of JSON in, and one out.
type executive struct {
	requests *json.Encoder
	replies  *json.Decoder
}

type request struct {
	Next    bool   `json:"next,omitempty"`
	Do      string `json:"do,omitempty"`
	Sensed  []int  `json:"sensed,omitempty"`
	Timeout string `json:"timeout"`
}

// reply has the fields that this robot reads.
type reply struct {
	Next, Action, Result string
	Call                 call
	Clash, Errors        json.RawMessage
}

type call struct {
	Name string
	Args []struct{ Name string } // all are parcels
}

func (e *executive) send(r request) (got reply, _ error) {
	r.Timeout = "10s"
	if err := e.requests.Encode(r); err != nil {
		return got, err
	}
	if err := e.replies.Decode(&got); err != nil {
		return got, err
	}
	if got.Errors != nil || r.Do != "" && got.Result != "done" {
		return got, fmt.Errorf("%+v: %s %s%s", r, got.Result, got.Clash, got.Errors)
	}
	return got, nil
}
