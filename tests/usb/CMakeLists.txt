pufstation_tests(usb usb)
