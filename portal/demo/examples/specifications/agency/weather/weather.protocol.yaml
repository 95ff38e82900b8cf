protocol: Weather prediction
initial: ready
transitions:
  - from: ready
    call: forecast
    post: result.humidity >= 0 and result.humidity <= 100
    within: 10
