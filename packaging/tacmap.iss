; The Windows installer, for Inno Setup 6. bundle.py runs it with /DVersion. UNTESTED: it has never been run.
[Setup]
AppName=TacMap
AppVersion={#Version}
DefaultDirName={autopf}\TacMap
DisableProgramGroupPage=yes
PrivilegesRequired=lowest
ArchitecturesInstallIn64BitMode=x64compatible
ChangesAssociations=yes
LicenseFile=..\LICENSE
OutputBaseFilename=tacmap-{#Version}-setup
UninstallDisplayIcon={app}\tacmap-window.exe

[InstallDelete]
; An upgrade must not leave the last version's libraries to be loaded. The GM's own files are elsewhere.
Type: filesandordirs; Name: "{app}\_internal"
Type: filesandordirs; Name: "{app}\docs"

[Files]
Source: "{#Bundle}\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\TacMap"; Filename: "{app}\tacmap-window.exe"

[Registry]
Root: HKA; Subkey: "Software\Classes\.tacmap"; ValueType: string; ValueData: "TacMap.Encounter"; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\TacMap.Encounter"; ValueType: string; ValueData: "TacMap encounter"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\TacMap.Encounter\DefaultIcon"; ValueType: string; ValueData: "{app}\tacmap-window.exe,0"
Root: HKA; Subkey: "Software\Classes\TacMap.Encounter\shell\open\command"; ValueType: string; ValueData: """{app}\tacmap-window.exe"" ""%1"""
