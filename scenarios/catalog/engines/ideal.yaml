description: No software cost at all, to see what the hardware alone allows
