"""Every tab and state of a question's page, in a browser, over one home and with no daemon."""
