<?xml version="1.0"?>
<ruleset name="satim-wordpress">
  <description>WordPress's whole standard, which must be installed apart. docs/testing.md says how.</description>
  <file>php/satim</file>
  <file>tests</file>
  <file>woocommerce</file>
  <arg name="extensions" value="php"/>

  <rule ref="WordPress-Extra">
    <!-- Our exceptions carry plain text, which is escaped where it is written into a page. -->
    <exclude name="WordPress.Security.EscapeOutput.ExceptionNotEscaped"/>
  </rule>
  <rule ref="WordPress.WP.Capabilities">
    <properties><property name="custom_capabilities" type="array"><element value="edit_shop_orders"/></property></properties>
  </rule>
  <rule ref="WordPress.WP.I18n">
    <properties><property name="text_domain" type="array"><element value="satim-payments"/></property></properties>
  </rule>
  <!-- The client also runs without WordPress, and signatures are in base64. -->
  <rule ref="WordPress.WP.AlternativeFunctions"><exclude-pattern>*/php/*</exclude-pattern></rule>
  <rule ref="WordPress.PHP.DiscouragedPHPFunctions"><exclude-pattern>*/php/*</exclude-pattern></rule>
</ruleset>
