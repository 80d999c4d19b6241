name: Something is wrong
description: A wrong figure, a failure, or a device or game that thock does not handle
body:
  - type: textarea
    id: what
    attributes:
      label: What did you do, and what happened?
      description: If a figure looks wrong, say what you expected, and why.
    validations:
      required: true
  - type: textarea
    id: doctor
    attributes:
      label: What `thock doctor` prints
      description: >-
        Run it in a terminal, with the same speakers or headphones (on Windows, `.\thock doctor` in
        thock's folder). It takes under 30 s and plays a hiss. If thock does not start, say so here.
    validations:
      required: true
  - type: input
    id: hardware
    attributes:
      label: Speakers or headphones, and how they are connected
