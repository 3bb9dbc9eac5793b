; Installs for one user, so that no administrator is needed, and never touches the data.
; windows.py defines OUT, ICON, APP and VERSION.

Target amd64-unicode
Name "strooplab"
OutFile "${OUT}"
InstallDir "$LOCALAPPDATA\Programs\strooplab"
RequestExecutionLevel user
ManifestDPIAware true
BrandingText "strooplab ${VERSION}"

!include MUI2.nsh
!define LISTED "Software\Microsoft\Windows\CurrentVersion\Uninstall\strooplab"
!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEFINISHPAGE_BITMAP "${ICON}.bmp"
!define MUI_FINISHPAGE_RUN "$INSTDIR\strooplab.exe"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "$(DATA_STAYS)"
InstallDirRegKey HKCU "${LISTED}" InstallLocation

!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!include texts.nsh

; A program that runs cannot be opened for writing. It may have a class under way.
!macro wait_for PROGRAM
  ${Do}
    ${IfNot} ${FileExists} "$INSTDIR\python\${PROGRAM}"
      ${Break}
    ${EndIf}
    ClearErrors
    FileOpen $0 "$INSTDIR\python\${PROGRAM}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(QUIT_FIRST)" /SD IDCANCEL IDRETRY +2
    Abort
  ${Loop}
!macroend

; Only our own files go, whatever else the folder holds.
!macro remove_program
  !insertmacro wait_for pythonw.exe
  !insertmacro wait_for python.exe
  ${If} ${FileExists} "$INSTDIR\launch.py"
    RMDir /r "$INSTDIR\python"
    RMDir /r "$INSTDIR\licences"
  ${EndIf}
  Delete "$INSTDIR\launch.py"
  Delete "$INSTDIR\strooplab.exe"
  Delete "$INSTDIR\strooplab-command.cmd"
  Delete "$INSTDIR\LICENSE.txt"
!macroend

Section
  SetDetailsPrint textonly
  !insertmacro remove_program
  SetOutPath "$INSTDIR"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  File /r "${APP}/*"
  CreateShortcut "$SMPROGRAMS\strooplab.lnk" "$INSTDIR\strooplab.exe"
  CreateShortcut "$DESKTOP\strooplab.lnk" "$INSTDIR\strooplab.exe"
  WriteRegStr HKCU "${LISTED}" DisplayName "strooplab"
  WriteRegStr HKCU "${LISTED}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${LISTED}" DisplayIcon "$INSTDIR\strooplab.exe"
  WriteRegStr HKCU "${LISTED}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${LISTED}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegDWORD HKCU "${LISTED}" NoModify 1
  WriteRegDWORD HKCU "${LISTED}" NoRepair 1
SectionEnd

Section Uninstall
  SetDetailsPrint textonly
  !insertmacro remove_program
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\strooplab.lnk"
  Delete "$DESKTOP\strooplab.lnk"
  DeleteRegKey HKCU "${LISTED}"
SectionEnd
