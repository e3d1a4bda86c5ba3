"""From the model to its views. A view's refusal names the line, and stops only who needs it."""
