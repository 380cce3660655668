"""A Tk app, and so one with no accessibility tree. It prints what is done to it."""
import tkinter as tk

root = tk.Tk()
root.title("Parcel")


def say(*words):
    print(*words, flush=True)


def dispatch():
    say("dispatch", name.get(), city.get("active"), express.get())
    status["text"] = "Working"
    root.after(300, lambda: status.config(text="Finished"))


def show_receipt():
    receipt = tk.Toplevel(root)
    receipt.title("Receipt")
    tk.Button(receipt, text="Print", command=lambda: (say("print"), receipt.destroy())).pack(padx=40, pady=20)


bar = tk.Menu(root)
for title in ("File", "Edit", "Help"):
    menu = tk.Menu(bar, tearoff=False)
    menu.add_command(label="Show receipt", command=show_receipt)
    bar.add_cascade(label=title, menu=menu, underline=0)
root.config(menu=bar)

name = tk.Entry(root)
name.pack(padx=8, pady=8)
name.focus()
city = tk.Listbox(root, height=3, exportselection=False)
city.insert("end", "Oslo", "Lima", "Größe ändern")
city.pack()
express = tk.IntVar()
tk.Checkbutton(root, text="Express delivery", variable=express).pack()
buttons = tk.Frame(root)
buttons.pack()
tk.Button(buttons, text="Dispatch", command=dispatch).pack(side="left")
tk.Button(buttons, text="Cancel", command=lambda: say("cancel")).pack(side="left")
status = tk.Label(root, text="Ready")
status.pack()
root.mainloop()
