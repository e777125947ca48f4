"""Files as people save them: any encoding, line end or spelling, and a message with the line when in doubt."""
