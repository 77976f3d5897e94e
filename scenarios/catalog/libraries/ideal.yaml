description: The best algorithm, with no software cost
