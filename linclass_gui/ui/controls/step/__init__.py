"""Why the line moved: the step as a sentence, a picture and a formula, and then in full."""
