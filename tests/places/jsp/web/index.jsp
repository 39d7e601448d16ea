<html>
<% int total = 0; %>
<% for (int i = 1; i <= 2; i++) {
       total += i;
   } %>
<%@ include file="footer.jspf" %>
</html>
