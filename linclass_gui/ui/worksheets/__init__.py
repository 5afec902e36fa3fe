"""The parts of homework that need Qt: PDFs, pictures, and the dialog that asks for it."""
