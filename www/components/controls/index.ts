// The controls that all views share.

export { Button, FileButton } from "./Button";
export { Card, Dialog, Notice } from "./containers";
export { Icon, type IconName } from "./Icon";
export { Checkbox, Field, SegmentedControl, Select, type SelectOption } from "./inputs";
export { Menu, MenuHeading, MenuItem } from "./Menu";
export { type Query, useQuery } from "./useQuery";
