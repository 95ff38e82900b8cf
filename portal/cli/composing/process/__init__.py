"""`audition process`."""

COMMANDS = {
    "paths": "List the paths with their conditions, and what no path can reach.",
    "cases": "Write cases to a file, to be edited and run again.",
    "test": "Run generated or stored cases.",
    "inject": "Inject faults into partner calls, and report what comes of them.",
    "isolate": "Write the process with chosen invokes and receives replaced by values.",
    "compare": "Say what a new version changes, and which cases that touches.",
    "draw": "Write the process as SVG.",
    "serve": "Run the process as a SOAP service.",
}

EXAMPLES = {
    "Run a case for each path": "audition process test loan/loan.bpel",
}
