suite: Content
cases:
  - case: what was written is read back in order
    requirement: FILE-4
    steps:
      - call: open
        inputs: {mode: write}
      - call: write
        inputs: {text: "Hello, world."}
      - call: close
      - call: open
        inputs: {mode: read}
      - call: read
        inputs: {count: 5}
        expect: [result.text = 'Hello']
      - call: read
        inputs: {count: 64}
        expect: ["result.text = ', world.'"]
      - call: read
        inputs: {count: 1}
        fault: EndOfFile
      - call: close
