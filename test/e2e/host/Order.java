import java.awt.Dimension;
import java.awt.event.*;
import java.io.PrintStream;
import javax.swing.*;
import javax.swing.table.DefaultTableModel;

/** A Swing form. It writes what it is given to the file that the first argument names. */
public class Order {
  public static void main(String[] args) throws Exception {
    var log = new PrintStream(args[0], "UTF-8");
    SwingUtilities.invokeLater(() -> {
      var name = new JTextField(12);
      var colour = new JComboBox<>(new String[] {"Red", "Green", "Blue"});
      var send = new JButton("Send");
      send.addActionListener(event -> log.println(name.getText() + " " + colour.getSelectedItem()));
      var export = new JButton("Export");
      export.addActionListener(event -> {
        var chooser = new JFileChooser();
        if (chooser.showSaveDialog(export) == JFileChooser.APPROVE_OPTION) log.println(chooser.getSelectedFile());
      });
      var items = new DefaultTableModel(new String[] {"Item", "Count"}, 0);
      for (int n = 1; n <= 12; n++) items.addRow(new Object[] {"Item " + n, n * 7});
      items.addTableModelListener(event -> log.println(items.getDataVector().get(event.getFirstRow())));
      var stock = new JTable(items);
      stock.setPreferredScrollableViewportSize(new Dimension(160, 64));

      var form = new JPanel();
      addLabelled(form, "Name", name);
      addLabelled(form, "Colour", colour);
      form.add(send);
      form.add(export);
      form.add(new JScrollPane(stock));
      var frame = new JFrame("Order");
      frame.setDefaultCloseOperation(JFrame.DO_NOTHING_ON_CLOSE);
      frame.addWindowListener(new WindowAdapter() {
        boolean hasWarned;

        @Override
        public void windowClosing(WindowEvent event) {
          if (hasWarned) System.exit(0);
          hasWarned = true;
          JOptionPane.showMessageDialog(frame, "Close it again to quit.");
        }
      });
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
