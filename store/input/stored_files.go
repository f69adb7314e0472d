package input

import (
	"slices"

	"ceteris/store/input/binding"
)

// A file that is already stored must add nothing. So it keeps the relabellings and the marks of failure that it was
// stored with, whatever later runs did to other files with its header.

// findStored notes the sources that a standing run has read. Only a file of a stored size needs hashing.
func (r *reader) findStored() error {
	if !r.earlier.changeRows || r.request.Known.Files == nil {
		return nil
	}
	stored, sizes := r.request.Known.Files(), map[int64]bool{}
	for _, file := range stored {
		sizes[file.Size] = true
	}
	for _, s := range r.finder.sources {
		if s.sidecar != "" || s.regular() && !sizes[s.info.Size()] {
			continue
		}
		file, done, err := s.open()
		if err != nil {
			return s.fault(err)
		}
		read, err := s.finish(file)
		if done(); err != nil {
			return err
		}
		s.sha256, s.storedWith = read.SHA256, stored[read.SHA256].Readings
	}
	return nil
}

// ownReading is how the run that stored a file read it.
func (e *earlierRuns) ownReading(s *source, header binding.Header) (own reading, found bool) {
	if s.storedWith == nil {
		return own, false
	}
	key := headerKey(header.Names())
	for _, stored := range s.storedWith {
		if r, ok := e.decode(stored); ok && stored.Header == key {
			if _, isListed := slices.BinarySearch(r.Files, s.sha256); isListed {
				return r, true
			} else if r.Files == nil {
				own, found = r, true
			}
		}
	}
	return own, found
}

// filesReadApart gives the sorted hashes of the files of a binding whose rules hold for them alone, or nil.
func (r *reader) filesReadApart(b *binding.Binding) (hashes []string) {
	if !r.earlier.origins[b].apart {
		return nil
	}
	for i, file := range r.seen {
		if file.Binding == b {
			hashes = append(hashes, r.files[i].SHA256)
		}
	}
	slices.Sort(hashes)
	return hashes
}
