# Fits the example study one replicate to a job, and reports on it. Try: make -j 8
# After a crash, make again: it fits only the replicates that have no file.
PYTHON ?= python
REPLICATES ?= $(shell seq 1 20)
RESULTS := $(REPLICATES:%=results/%.csv)

report.html: $(RESULTS)
	ceteris ingest results --db study.db --condition n --condition snr
	ceteris report --db study.db --baseline block_a -o $@

# A file gets its name only when it is complete, so a killed job leaves nothing for ingest to find.
results/%.csv:
	mkdir -p results
	$(PYTHON) ../study.py --replicate $* > $@.part
	mv $@.part $@
