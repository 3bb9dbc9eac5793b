; strooplab.exe: opens the start page with no console. windows.py defines OUT and ICON.

Target amd64-unicode
Name "strooplab"
OutFile "${OUT}"
Icon "${ICON}"
RequestExecutionLevel user
SilentInstall silent

!include FileFunc.nsh
!include texts.nsh

Section
  ; Explorer shows a ZIP as a folder, and runs a program in it without the files around it.
  IfFileExists "$EXEDIR\python\pythonw.exe" +3
    MessageBox MB_ICONINFORMATION "$(UNPACK_FIRST)"
    Abort
  ${GetParameters} $0
  ; -I keeps out the packages and settings of any other Python on this computer.
  Exec '"$EXEDIR\python\pythonw.exe" -I "$EXEDIR\launch.py" home $0'
SectionEnd
