package main

import (
	"database/sql/driver"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"ceteris/store/console"
	"ceteris/store/record"
)

// readParams reads each NAME=VALUE or NAME:TYPE=VALUE.
func readParams(flags []string) (console.Params, error) {
	params := console.Params{}
	for _, flag := range flags {
		name, text, found := strings.Cut(flag, "=")
		name, kind, _ := strings.Cut(strings.TrimLeft(name, ":@$"), ":")
		if _, repeated := params[name]; repeated || !found || name == "" {
			return nil, record.Usagef("--param %s: write NAME=VALUE, once for each name", flag)
		}
		var err error
		if params[name], err = paramValue(kind, text); err != nil {
			return nil, record.Usagef("--param %s: %v", flag, err)
		}
	}
	return params, nil
}

func paramValue(kind, text string) (driver.Value, error) {
	switch kind {
	case "":
		return console.Untyped(record.Label(text)), nil
	case "text":
		return norm.NFC.String(text), nil // as labels are stored
	case "null":
		if text != "" {
			return nil, errors.New("null takes no value")
		}
		return nil, nil
	case "number":
		if n, err := strconv.ParseInt(text, 10, 64); err == nil {
			return n, nil
		}
		if x, err := strconv.ParseFloat(text, 64); err == nil && !math.IsNaN(x) {
			return x, nil
		}
		return nil, errors.New("that is not a number; for a missing one, write NAME:null=")
	}
	return nil, errors.New("the types are text, number and null")
}

// withSQLAdvice says where to look up a name, or how to give a parameter the value that it lacks.
func withSQLAdvice(err error) error {
	if _, unknown := errors.AsType[console.UnknownNameError](err); unknown {
		return fmt.Errorf("%w (ceteris sql --schema lists the views, columns and functions)", err)
	}
	unbound, is := errors.AsType[*console.UnboundError](err)
	switch {
	case !is:
		return err
	case unbound.Name == "":
		return record.Usagef("parameters need names: write :NAME for %s, and give --param NAME=VALUE",
			unbound.Parameter)
	}
	return record.Usagef("%v: add --param %s=VALUE", unbound, unbound.Name)
}
