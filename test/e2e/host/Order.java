import java.io.PrintStream;
import javax.swing.*;

/** A Swing form. Its button writes what the form holds to the file that the first argument names. */
public class Order {
  public static void main(String[] args) throws Exception {
    var log = new PrintStream(args[0], "UTF-8");
    SwingUtilities.invokeLater(() -> {
      var name = new JTextField(12);
      var colour = new JComboBox<>(new String[] {"Red", "Green", "Blue"});
      var send = new JButton("Send");
      send.addActionListener(event -> log.println(name.getText() + " " + colour.getSelectedItem()));

      var form = new JPanel();
      addLabelled(form, "Name", name);
      addLabelled(form, "Colour", colour);
      form.add(send);
      var frame = new JFrame("Order");
      frame.setDefaultCloseOperation(JFrame.EXIT_ON_CLOSE);
      frame.add(form);
      frame.pack();
      frame.setVisible(true);
    });
  }

  static void addLabelled(JPanel form, String text, JComponent control) {
    var label = new JLabel(text);
    label.setLabelFor(control);
    form.add(label);
    form.add(control);
  }
}
