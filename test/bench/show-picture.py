"""Shows a PNG, pixel for pixel, in a window that has no accessibility tree."""
import sys
import tkinter as tk

root = tk.Tk()
picture = tk.PhotoImage(file=sys.argv[1])
tk.Label(root, image=picture, borderwidth=0, padx=0, pady=0).pack()
root.wait_visibility()
root.update()
print("drawn", flush=True)
root.mainloop()
