pkg_check_modules(libusb REQUIRED IMPORTED_TARGET GLOBAL libusb-1.0)
pufstation_room(usb link PkgConfig::libusb Threads::Threads)
