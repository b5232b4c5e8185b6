package source

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// Alone returns the fault as the only one of its input.
func (e *Error) Alone() error { return Errors{e} }

// Errorf describes a fault of the whole file, in a sentence that starts with its name.
func (f *File) Errorf(format string, args ...any) *Error {
	return &Error{File: f.Name, Message: f.Name + " " + fmt.Sprintf(format, args...)}
}

// ReadBytes reads a file, but not much more of it than Decode allows.
func ReadBytes(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, Unreadable(path, err)
	}
	defer file.Close() //nolint:errcheck // only read
	if info, err := file.Stat(); err == nil && info.IsDir() {
		return nil, Unreadable(path, errors.New("it is a folder, and a file is needed here"))
	}
	data, err := io.ReadAll(io.LimitReader(file, int64(maxSizeOf(path))+1))
	if err != nil {
		return nil, Unreadable(path, err)
	}
	return data, nil
}

// Unreadable describes a failure to read a file.
func Unreadable(path string, err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return (&Error{File: path, Message: "cannot read " + path + ": " + err.Error()}).Alone()
}
