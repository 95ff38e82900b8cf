protocol: Access
initial: closed
variables: {length: 0, position: 0}
transitions:
  - from: closed
    to: reading
    call: open
    pre: input.mode = 'read'
    post: result.length = length
    set: {position: 0}
    requirement: FILE-1
  - from: closed
    to: writing
    call: open
    pre: input.mode = 'write'
    post: result.length = 0
    set: {length: 0}
    requirement: FILE-2
  - from: closed
    to: writing
    call: open
    pre: input.mode = 'append'
    post: result.length = length
    requirement: FILE-3

  - from: reading
    call: read
    pre: position < length
    post: >-
      result.position = min(position + input.count, length)
      and size(result.text) = result.position - position
    set: {position: result.position}
    requirement: FILE-4
  - from: reading
    call: read
    pre: position >= length
    fault: EndOfFile
    requirement: FILE-5

  - from: writing
    call: write
    pre: length + size(input.text) <= 100
    post: result.length = length + size(input.text)
    set: {length: result.length}
    requirement: FILE-6
  - from: writing
    call: write
    pre: length + size(input.text) > 100
    fault: FileFull
    requirement: FILE-7

  - from: [reading, writing]
    to: closed
    call: close
    post: result.length = length
    requirement: FILE-8
