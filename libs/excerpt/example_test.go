package excerpt_test

import (
	"fmt"

	"github.com/skillwright/skillwright/libs/excerpt"
)

func ExampleStart() {
	fmt.Println(excerpt.Start("short", 5))
	fmt.Println(excerpt.Start("运行测试", 7)) // The third character would be split.
	// Output:
	// short
	// 运行…
}

func ExampleEnds() {
	fmt.Println(excerpt.Ends("test one, and many more, FAIL", 13))
	fmt.Println(excerpt.Ends("运行全部的测试", 13))
	// Output:
	// test
	// …
	// FAIL
	// 运
	// …
	// 试
}
