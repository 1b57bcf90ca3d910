module github.com/skillwright/skillwright/tests

go 1.26.0
