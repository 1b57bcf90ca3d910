// Command score holds the output of benchmarks, on stdin, against the tables of a Markdown page.
//
// It takes each row of the form
//
//	| what | ≤ 2 s; ≥ 5 MB/s | 0.58 s; 7 MB/s; 3 runs | `package/Benchmark/case` |
//
// and prints it with new figures in the third cell. Their units name the benchmark's metrics, and a
// unit of time stands for its time. With `a` ÷ `b` in the last cell, the unit × is the ratio of two
// times. A figure that misses its target is bold, one that was not measured is a question mark, and
// either makes the exit code 1. With -w the page itself is rewritten.
package main

import (
	"bufio"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"path"
	"regexp"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"golang.org/x/text/number"
)

func main() {
	write := flag.Bool("w", false, "write the figures into the page")
	flag.Parse()
	log.SetFlags(0)
	page, err := os.ReadFile(flag.Arg(0))
	if err != nil {
		log.Fatal(err)
	}
	r, err := read(os.Stdin)
	if err != nil {
		log.Fatal(err)
	}
	filled, misses := r.fill(os.Stdout, string(page))
	if *write {
		if err := os.WriteFile(flag.Arg(0), []byte(filled), 0o666); err != nil {
			log.Fatal(err)
		}
	}
	if len(misses) > 0 {
		log.Fatalf("\n%s", strings.Join(misses, "\n"))
	}
	fmt.Println("\nEvery target holds.")
}

// results holds the metrics of each benchmark, by their units.
type results map[string]map[string]float64

func read(output io.Reader) (results, error) {
	r, pkg, lines := results{}, "", bufio.NewScanner(output)
	result := regexp.MustCompile(`^Benchmark(\S+?)(?:-\d+)?\s+\d+\s+(.+)`)
	for lines.Scan() {
		if name, ok := strings.CutPrefix(lines.Text(), "pkg: "); ok {
			pkg = path.Base(name)
		} else if m := result.FindStringSubmatch(lines.Text()); m != nil {
			metrics := map[string]float64{}
			for fields := strings.Fields(m[2]); len(fields) >= 2; fields = fields[2:] {
				if value, err := strconv.ParseFloat(fields[0], 64); err == nil {
					metrics[fields[1]] = value
				}
			}
			r[pkg+"/"+m[1]] = metrics
		}
	}
	return r, lines.Err()
}

// fill returns the page with new figures, and a line for each that is amiss. It prints the rows.
func (r results) fill(rows io.Writer, page string) (filled string, misses []string) {
	row := regexp.MustCompile("(?m)^\\| (.+) \\|(.*)\\| (.+) \\| (`(\\w+/[A-Z]\\S*)`(?: ÷ `(\\S+)`)?) \\|$")
	filled = row.ReplaceAllStringFunc(page, func(line string) string {
		m := row.FindStringSubmatch(line)
		what, targets, figures := m[1], m[2], strings.Split(m[3], "; ")
		for i, figure := range figures {
			_, unit, _ := strings.Cut(strings.Trim(figure, "*"), " ")
			value, measured := r.figure(m[5], m[6], unit)
			figures[i] = threeDigits(value) + " " + unit
			if !measured {
				figures[i] = "? " + unit
				misses = append(misses, fmt.Sprintf("NOT MEASURED  %s: %s of %s", what, unit, m[4]))
			} else if target := missed(targets, value, unit); target != "" {
				misses = append(misses, fmt.Sprintf("MISS  %s: %s, and the target is %s", what, figures[i], target))
				figures[i] = "**" + figures[i] + "**"
			}
		}
		line = fmt.Sprintf("| %s |%s| %s | %s |", what, targets, strings.Join(figures, "; "), m[4])
		fmt.Fprintln(rows, line)
		return line
	})
	return filled, misses
}

// threeDigits rounds before it prints, since number.Precision drops a digit when 999.5 becomes 1,000.
func threeDigits(value float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', 3, 64), 64) // it parses what it printed
	return message.NewPrinter(language.English).Sprint(number.Decimal(rounded, number.MaxFractionDigits(12)))
}

func (r results) figure(name, divisor, unit string) (value float64, measured bool) {
	nanoseconds, timed := r[name]["ns/op"]
	if unit == "×" {
		return nanoseconds / r[divisor]["ns/op"], timed && r[divisor]["ns/op"] > 0
	}
	if one, err := time.ParseDuration("1" + unit); err == nil {
		return nanoseconds / float64(one), timed
	}
	value, measured = r[name][unit]
	return value, measured
}

// missed returns the target with a figure's unit, if the figure misses it.
func missed(targets string, value float64, unit string) string {
	m := regexp.MustCompile(`([≤≥]) ([\d,.]+) ` + regexp.QuoteMeta(unit) + `[; ]`).FindStringSubmatch(targets)
	if m == nil {
		return ""
	}
	bound, err := strconv.ParseFloat(strings.ReplaceAll(m[2], ",", ""), 64)
	if err == nil && (m[1] == "≤" && value <= bound || m[1] == "≥" && value >= bound) {
		return ""
	}
	return strings.TrimRight(m[0], "; ")
}
