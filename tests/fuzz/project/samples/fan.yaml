name: Fan
properties:
  - name: speed
    default: 90.0
  - { name: label, default: "top \u00e9" }
  - { name: at, default: [1, 2, 3] }
