"""From a wrong answer to a finding: the charge, its proof and its shortest story."""
