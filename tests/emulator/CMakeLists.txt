pufstation_tests(emulator emulator usb)
