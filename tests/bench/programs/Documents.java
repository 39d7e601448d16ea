// sizes: 250 2
import java.io.*;
import javax.xml.parsers.*;
import javax.xml.stream.*;
import org.w3c.dom.*;

/** Builds, writes, parses and walks XML. */
public class Documents {
    static long walk(Node node) {
        long total = node.getNodeName().length() + (node instanceof Element element ? element.getAttribute("id").length() : node.getNodeValue().length());
        for (Node child = node.getFirstChild(); child != null; child = child.getNextSibling()) {
            total += walk(child);
        }
        return total;
    }

    public static void main(String[] arguments) throws Exception {
        int rounds = Integer.parseInt(arguments[0]);
        DocumentBuilder builder = DocumentBuilderFactory.newInstance().newDocumentBuilder();
        long total = 0;
        for (int round = 0; round < rounds; round++) {
            StringWriter text = new StringWriter();
            XMLStreamWriter out = XMLOutputFactory.newInstance().createXMLStreamWriter(text);
            out.writeStartElement("books");
            for (int i = 0; i < 10_000; i++) {
                out.writeStartElement("book");
                out.writeAttribute("id", "b" + i);
                out.writeCharacters("Title & subtitle " + i);
                out.writeEndElement();
            }
            out.writeEndDocument();
            total += walk(builder.parse(new ByteArrayInputStream(text.toString().getBytes())).getDocumentElement());
        }
        System.out.println(total);
    }
}
